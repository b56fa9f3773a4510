from pydantic import BaseModel, ConfigDict


class Section(BaseModel):
    """A table of `goodspend.toml`. Each field's docstring is its entry in the settings reference."""

    model_config = ConfigDict(extra="forbid", frozen=True, allow_inf_nan=False, defer_build=True)


def name_key(name: str) -> str:
    """The form in which team and service names are compared."""
    return name.strip().lower()
