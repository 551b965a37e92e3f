import os
from pathlib import Path

import pandas as pd
import pytest

from privcore.resources import APP_FOLDER, SAMPLES

SERVICE_RECORDS = SAMPLES / "service_records.csv"
SCHOOL_REGISTER = SAMPLES / "school_register.xlsx"
FAULTS = Path(__file__).parent / "tables" / "faults"  # Made for this project; everyone is invented.
HOSTILE = "![x](http://127.0.0.1:9/x)<b>"

# Public data is not part of the project; docs/architecture.md says how to point at it.
REFERENCE = Path(os.environ.get("PRIVCORE_REFERENCE_DATA", APP_FOLDER.parent / "shared" / "data"))
ADULT = REFERENCE / "tables" / "adult"
needs_reference_data = pytest.mark.skipif(not ADULT.is_dir(), reason="no reference data")


def frame(**columns):
    """Columns given as space-separated text, with _ for a blank."""
    return pd.DataFrame(
        {n: ["" if v == "_" else v for v in text.split()] for n, text in columns.items()}
    )
