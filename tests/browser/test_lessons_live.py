"""Every lesson and every explorable, in real JupyterLab."""

import shutil

import pytest
from playwright.sync_api import expect

import linreg_lesson as ll
from linreg_lesson.paths import NOTEBOOKS

# A hash of all mark positions, recomputed from the explorable's state in the kernel.
DEFINE_HASH_POSITIONS = """
from linreg_lesson.scene.serialization import encode_scene

def hash_positions(w):
    return hash(bytes(encode_scene(w.scene())[1]))
"""


@pytest.mark.parametrize("path", sorted(NOTEBOOKS.glob("*.ipynb")), ids=lambda path: path.stem)
def test_lesson_shows_still_images_before_running_and_live_widgets_after(lab, path):
    shutil.copy(path, lab.directory)
    notebook = lab.open(path.name, size=(1100, 1600))
    expect(notebook.page.locator(".jp-RenderedImage img").first).to_be_attached()
    notebook.run_all()
    assert notebook.get_explorables()
    for explorable in notebook.get_explorables():
        for handle in explorable.get_handles(1)[:1]:
            before = (
                explorable.root.locator(".linreg-readouts").text_content(),
                explorable.read_pixels(),
            )
            explorable.drag_handle(handle, handle.get_inward_position(40))
            assert (
                explorable.root.locator(".linreg-readouts").text_content(),
                explorable.read_pixels(),
            ) != before
        assert "Error" not in explorable.get_message()
    assert notebook.page.locator("mjx-merror, [data-mime-type$='stderr']").count() == 0
    assert notebook.errors == notebook.requests_outside == []


def test_every_handle_and_slider_changes_the_pixels_and_kernel_state(lab):
    cells = [f"{name} = ll.explore.{name}()\n{name}" for name in ll.explore.NAMES]
    notebook = lab.run(f"import linreg_lesson as ll\n{DEFINE_HASH_POSITIONS}", *cells)
    mouse = notebook.page.mouse
    for name, explorable in zip(ll.explore.NAMES, notebook.get_explorables(), strict=True):

        def read_state(name=name, explorable=explorable):
            position_hash = notebook.evaluate_python(f"hash_positions({name})")
            explorable.wait_until_idle()
            return position_hash, explorable.read_pixels()

        def has_changed(before):
            return all(new != old for new, old in zip(read_state(), before, strict=True))

        mark_count, sliders = (
            len(explorable.get_handles(1)),
            explorable.root.locator(".noUi-base").all(),
        )
        assert mark_count or sliders, name
        for mark_index in range(mark_count):
            handle, before = explorable.get_handles(1)[mark_index], read_state()
            explorable.drag_handle(handle, handle.get_inward_position(40))
            assert has_changed(before), (name, handle.name)
        for slider in sliders:
            before, track = read_state(), slider.bounding_box()
            thumb = slider.locator(".noUi-handle").bounding_box()
            target_fraction = 0.1 if thumb["x"] > track["x"] + track["width"] / 2 else 0.9
            mouse.move(thumb["x"] + thumb["width"] / 2, thumb["y"] + thumb["height"] / 2)
            mouse.down()
            mouse.move(track["x"] + target_fraction * track["width"], thumb["y"])
            mouse.up()
            assert has_changed(before), (name, "slider")
        assert "Error" not in explorable.get_message(), name
    assert notebook.errors == notebook.requests_outside == []
