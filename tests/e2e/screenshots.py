"""Retake the manual's screenshots: `scripts/test tests/e2e/screenshots.py`."""

import io

from PIL import Image

from tests.fixtures.site import ROOT
from tests.fixtures.visitor import head

FOLDER = ROOT / "docs" / "images"
PHONE, DESKTOP = {"width": 390, "height": 790}, {"width": 900, "height": 700}


def shoot(tab, scheme, **options):
    tab.page.emulate_media(color_scheme=scheme, reduced_motion="reduce")
    return Image.open(io.BytesIO(tab.page.screenshot(**options)))


def test_take_screenshots(site, open_browser):
    with site.serve() as server:
        tab = open_browser(server.url, head(), viewport=PHONE)
        tab.sign_up("eileen")
        phones = [shoot(tab, "light")]
        tab.enroll()
        tab.sign_out()
        tab.go("/sign-in/")
        phones.append(shoot(tab, "dark"))
        tab.page.add_init_script("addEventListener('load', () => { fakeCamera.frozen = true })")
        tab.click("Continue with your face")
        tab.page.locator("[data-guidance^=turn_]").wait_for()
        phones.append(shoot(tab, "light"))
        tab.page.evaluate("fakeCamera.frozen = false")
        tab.see("Your account")
        tab.page.set_viewport_size(DESKTOP)
        account = shoot(tab, "dark", full_page=True)

    step = PHONE["width"] + 16
    strip = Image.new("RGBA", (step * len(phones) - 16, PHONE["height"]))
    for place, phone in enumerate(phones):
        strip.paste(phone, (place * step, 0))
    FOLDER.mkdir(exist_ok=True)
    strip.save(FOLDER / "signing-in.webp", quality=85)
    account.save(FOLDER / "account.webp", quality=85)
