"""The commented settings file that `init` writes."""

import json
from collections.abc import Mapping
from pathlib import Path

from pydantic import ValidationError

from models.core.errors import Refused
from models.core.settings.sources import Endpoint

TEMPLATE = Path(__file__).with_name("starter.toml")


def write_starter(file: Path, urls: Mapping[str, str]) -> bool:
    """Writes the file with the given tables switched on, unless it exists, and says whether it did."""
    text = TEMPLATE.read_text(encoding="utf-8")
    for table, url in urls.items():
        try:
            Endpoint.model_validate({"url": url})
        except ValidationError:
            raise Refused(f"--{table} needs an address that begins with http:// or https://.") from None
        before, _, after = text.partition(f"# [{table}]\n")
        rest = after.partition("\n")[2]
        text = f"{before}[{table}]\nurl = {json.dumps(url, ensure_ascii=False)}\n{rest}"
    try:
        file.parent.mkdir(parents=True, exist_ok=True)
        if not file.exists():
            with file.open("x", encoding="utf-8") as new:
                new.write(text)
            return True
    except OSError as error:
        raise Refused(f"Could not write {file}: {error.strerror}. Choose another folder with --home.") from None
    if urls:
        raise Refused(f"{file} exists, and is never overwritten. Set url under [{next(iter(urls))}] there.")
    return False
