from models.settings.base import Section


class Import(Section):
    pass
