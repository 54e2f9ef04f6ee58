"""A job's stage, progress, time left and cancel button."""

from PySide6.QtWidgets import QProgressBar, QWidget

from lexiscope.state.jobs import Job, Jobs
from lexiscope.widgets.basics import Label, column, icon_button, row
from lexiscope.widgets.elided import ElidedLabel


def duration(seconds: float) -> str:
    if seconds < 90:
        return f"{seconds:.1f} s" if seconds < 1 else f"{seconds:.0f} s"
    return f"{seconds / 60:.0f} min" if seconds < 5400 else f"{seconds / 3600:.1f} h"


class JobStatus(QWidget):
    def __init__(self, jobs: Jobs, job: Job | None = None) -> None:
        super().__init__()
        self._jobs, self.job = jobs, job
        self._stage, self._left = ElidedLabel("muted"), Label(role="muted")
        self._bar = QProgressBar(maximum=1000, textVisible=False)
        self._bar.setAccessibleName("Progress")
        self.cancel_button = icon_button("close", "Cancel", self._cancel)
        lines = column(row(self._stage, self._left, stretch=self._stage), self._bar, gap=4)
        self.setLayout(row(lines, self.cancel_button, stretch=lines, gap=4))
        jobs.changed.connect(self._update)
        if job:
            self.follow(job)

    def follow(self, job: Job) -> None:
        self.job = job
        self._update(job)

    def _cancel(self) -> None:
        if self.job:
            self._jobs.cancel(self.job)

    def _update(self, job: Job) -> None:
        if job is self.job:
            self._stage.setText(job.stage)
            self._left.setText("" if (left := job.seconds_left) is None else f"{duration(max(left, 1))} left")
            self._bar.setValue(round(1000 * job.fraction))
