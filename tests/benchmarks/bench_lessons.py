"""Present the whole course, and time each move from the key press to the painted scene.

    python tests/benchmarks/bench_lessons.py [--pictures FOLDER]

It needs a display: on a server, put `xvfb-run -a` in front.
"""

import argparse
from pathlib import Path

from lexiscope.lessons.lesson import whole_course
from lexiscope.lessons.presentation import Presentation
from watch import Watch, open_window


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--pictures", type=Path, help="where to save a screenshot of each step")
    folder = parser.parse_args().pictures
    ui, scenes = open_window(), whole_course().scenes
    screen = Presentation(scenes, 0, ui.workspace, ui.jobs, ui.window)
    screen.show()
    screen.resize(1280, 720)
    screen.activateWindow()
    ui.until(lambda: screen.player.ready)

    watch, moves = Watch(), Watch()
    for number, scene in enumerate(scenes):
        for step in range(len(scene.steps) + 1):
            with moves(f"scene {number + 1}, step {step + 1}"):
                if number or step:
                    ui.press(screen, "PgDown")
                ui.until(lambda: not screen.player.board.busy)
                screen.repaint()
            with watch(f"after scene {number + 1}"):
                ui.until(lambda: screen.player.ready)
            if folder:
                ui.screenshot(folder / f"scene-{number + 1:02}-{step + 1}.png", screen)
    moves.report("Moving to the next step or scene")
    watch.report("Preparing the next scene")
    screen.close()
    ui.close()


if __name__ == "__main__":
    main()
