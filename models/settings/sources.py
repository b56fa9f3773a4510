from models.settings.base import Section


class OpenCost(Section):
    pass


class Source(Section):
    pass


class Pull(Section):
    pass
