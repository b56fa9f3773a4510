"""A visitor who fills in forms by their labels."""

import re

from playwright.sync_api import expect

from tests.support.browser import PATIENCE_S, Tab


class Admin(Tab):
    def __init__(self, chromium, url, home, **look):
        super().__init__(chromium, url, height=1400, reduced_motion="reduce", **look)
        self.home = home

    def box(self, label):
        return self.page.get_by_role("textbox", name=label, exact=True).first

    def type(self, label, text):
        """Key by key, and then Tab."""
        self.box(label).fill("")
        self.box(label).press_sequentially(text)
        self.box(label).press("Tab")
        return self.settle()

    def type_day(self, label, day):
        self.page.get_by_role("group", name=label).first.get_by_role("spinbutton").first.click()
        self.page.keyboard.type(day.replace("-", ""))
        self.page.get_by_test_id("stWidgetLabel").filter(
            has_text=label, visible=True
        ).first.click()  # shuts the calendar
        return self.settle()

    def sees(self, text):
        """Waits for the text, on the page or in a dialog."""
        expect(self.page.locator("body")).to_contain_text(text, use_inner_text=True, timeout=PATIENCE_S * 1000)
        return self.settle()

    def unfold(self, label):
        self.page.locator("details:not([open]) > summary", has_text=label).click()
        return self.settle()

    def choose(self, label, option):
        """By typing it, since a long list draws only its first options, and one that scrolls closes."""
        box = self.page.get_by_role("combobox", name=label, exact=True).first
        box.click()
        box.fill(option)
        self.page.get_by_role("option", name=option, exact=True).click()
        return self.settle()

    def press(self, label):
        name = re.compile(f"^(?!Help for).*{re.escape(label)}")
        self.page.get_by_role("button", name=name).locator("visible=true").first.click()
        return self.settle()

    def follow(self, label):
        self.page.get_by_test_id("stMain").get_by_role("link", name=label).first.click()
        return self.settle()

    def upload(self, name, content):
        file = {"name": name, "mimeType": "application/octet-stream", "buffer": content}
        self.page.locator("input[type=file]").set_input_files(file)
        self.page.get_by_text("Read as").or_(self.page.get_by_test_id("stAlert")).first.wait_for()
        return self.settle()

    def review(self, label="Review"):
        """What the review says."""
        self.press(label).page.get_by_role("dialog").wait_for()
        return " ".join(self.settle().page.get_by_role("dialog").inner_text().split())

    def save(self):
        self.page.get_by_role("dialog").get_by_role("button", name="Save").click()
        self.page.get_by_role("dialog").wait_for(state="detached")
        return self.settle()

    @property
    def words(self):
        return " ".join(self.text.split())
