from playwright.sync_api import expect

from sbi_dash.ui.shell import TABS

CONTROLS = {"button", "checkbox", "combobox", "link", "listbox", "radio", "searchbox", "slider", "spinbutton"}
CONTROLS |= {"switch", "tab", "textbox"}
TABLET, PROJECTOR = {"width": 820, "height": 1180}, {"width": 1024, "height": 768}
OVERFLOWING = """() => [...document.querySelectorAll("html, header, aside, main")]
    .filter((part) => part.scrollWidth > part.clientWidth).map((part) => part.tagName)"""


def faults(page):
    """Controls that lack a label, help or keyboard focus, as the browser tells a screen reader of them."""
    found = set()
    for node in page.context.new_cdp_session(page).send("Accessibility.getFullAXTree")["nodes"]:
        role, name, help_ = (node.get(key, {}).get("value", "") for key in ("role", "name", "description"))
        if role in CONTROLS and not node["ignored"]:
            states = {state["name"] for state in node["properties"] if state["value"].get("value")}
            needs = {"label": name.strip(), "help": help_, "focus": states & {"focusable", "disabled"}}
            found |= {(need, role, name) for need, met in needs.items() if not met}
    return found


def assert_fits(page):
    page.wait_for_function(f"({OVERFLOWING})().length === 0")
    assert page.locator("header").bounding_box()["height"] < 60


def test_every_control_has_a_label_and_every_tab_fits_a_tablet(open_dashboard, server):
    dashboard = open_dashboard(server, viewport=TABLET, has_touch=True)
    page = dashboard.page
    page.get_by_role("button", name="Model variants").press("Enter")
    dashboard.sees("Keep reciprocal connections")
    found = set()
    for title in sorted(TABS, key="Data".__eq__):  # Last, since loading data changes other tabs.
        button = page.get_by_role("group", name="Tabs").get_by_role("button", name=title)
        button.press("Enter")
        expect(button).to_have_attribute("aria-pressed", "true")
        if title == "Data":
            dashboard.press("Open “Fits”")
            dashboard.sees("Autocorrelogram")
        expect(page.get_by_role("button", name="Download figure").first).to_be_visible()
        found |= {(title, *fault) for fault in faults(page)}
        assert_fits(page)
    assert sorted(found) == []
    page.set_viewport_size(PROJECTOR)
    assert_fits(page)

    page.evaluate("document.querySelector('main').append(document.createElement('input'))")
    assert ("label", "textbox", "") in faults(page)
