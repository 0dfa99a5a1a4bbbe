import json

import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from nightrounds.models.retrieval.local import read_reports, write_index
from nightrounds.schemas.outputs import EEG_FINGERPRINTS


@pytest.fixture(scope="session")
def publish(tmp_path_factory):
    """Makes an output folder from reports and, if any, fingerprints."""

    def published(reports, fingerprints=(), options=None, **manifest):
        out = tmp_path_factory.mktemp("out")
        write_index(read_reports(reports, options), out / "v")
        for name in ("search_reports", "search_postings", EEG_FINGERPRINTS.name):
            (out / "v" / "restricted" / name).mkdir(parents=True, exist_ok=True)
        table = pa.Table.from_pylist([{"version": "test"} | row for row in fingerprints], EEG_FINGERPRINTS.arrow)
        pq.write_table(table, out / "v" / "restricted" / EEG_FINGERPRINTS.name / "part.parquet")
        (out / "manifest.json").write_text(json.dumps({"format_version": 1, "path": "v"} | manifest))
        return out

    return published
