from models.settings.base import Section


class Prometheus(Section):
    pass


class Profile(Section):
    pass
