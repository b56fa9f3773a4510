from models.settings.base import Section


class Access(Section):
    pass
