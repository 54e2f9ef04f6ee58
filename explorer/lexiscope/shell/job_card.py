"""A corpus or model that is on its way, or the reason that it did not arrive."""

from math import nan

from PySide6.QtWidgets import QFrame, QSizePolicy

from lexiscope.state.jobs import Job, Jobs
from lexiscope.widgets.basics import Label, button, column, row
from lexiscope.widgets.job_status import JobStatus
from lexiscope.widgets.messages import tell
from lexiscope.widgets.sparkline import Sparkline
from lexiscope_engine.recipe import Checkpoint
from lexiscope_engine.wording import counted

_LONGEST_NOTE = 160


class JobCard(QFrame):
    """Goes away with its job, unless there is an error or a notice to read."""

    def __init__(self, jobs: Jobs, job: Job) -> None:
        super().__init__()
        self.job = job
        self.setProperty("role", "card")
        self.status = JobStatus(jobs, job)
        self.curve = Sparkline("Loss by epoch", curve=True)
        self.note = Label(role="muted", wrap=True)
        self._dismiss = button("Dismiss", self.deleteLater, "link")
        self._read = button("Read", self._tell, "link")
        title = Label(job.title, wrap=True)
        for label in (title, self.note):
            label.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)
        self.setLayout(
            column(
                title,
                self.status,
                self.curve,
                self.note,
                row(self._read, None, self._dismiss),
                margin=8,
                gap=3,
            )
        )
        for widget in (self.curve, self.note, self._read, self._dismiss):
            widget.hide()
        jobs.changed.connect(self._update)

    def _tell(self) -> None:
        """The corpus page lists every skipped file, so the other notices come first."""
        notices = sorted(self.job.notices, key=lambda notice: notice.minor)
        tell(self.window(), "\n\n".join(notice.text for notice in notices[:10]))
        self.deleteLater()

    def _update(self, job: Job) -> None:
        if job is not self.job:
            return
        if job.active:
            if isinstance(job.snapshot, Checkpoint) and (losses := job.snapshot.losses):
                self.curve.set_values([*losses, *[nan] * (job.snapshot.epochs - len(losses))])
                self.note.setText(f"Loss {losses[-1]:.4g} after epoch {len(losses)}")
                self.curve.show()
                self.note.show()
        elif job.error or (job.notices and job.state == "done"):
            notices = "\n".join(notice.text for notice in job.notices)
            self.note.setProperty("role", "error" if job.error else "muted")
            self.note.style().polish(self.note)
            self.note.setText(str(job.error) if job.error else notices)
            if not job.error and len(notices) > _LONGEST_NOTE:
                self.note.setText(f"{counted(len(job.notices), 'note')} on what was read.")
                self._read.show()
            self.status.hide()
            self.curve.hide()
            self.note.show()
            self._dismiss.show()
        else:
            self.hide()
            self.deleteLater()
