"""The bill at a glance."""
