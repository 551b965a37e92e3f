"""Where the dashboard and its data files are, in a checkout or an installed wheel."""

from pathlib import Path

_PACKAGE = Path(__file__).resolve().parent

APP_FOLDER = _PACKAGE / "_app" if (_PACKAGE / "_app").is_dir() else _PACKAGE.parent
HIERARCHIES = APP_FOLDER / "data" / "hierarchies"
LEXICONS = APP_FOLDER / "data" / "lexicons"
POLICY_DATA = APP_FOLDER / "data" / "policy"
TRANSLATIONS = APP_FOLDER / "data" / "translations"
SAMPLES = APP_FOLDER / "data" / "samples"
