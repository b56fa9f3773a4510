from models.settings.base import Section


class Planning(Section):
    pass
