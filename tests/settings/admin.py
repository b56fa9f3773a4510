"""A visitor who fills in forms by their labels."""

import re

from tests.support.browser import Tab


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

    def choose(self, label, option):
        self.page.get_by_role("combobox", name=label, exact=True).first.click()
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
