from models.settings.base import Section


class Finance(Section):
    pass
