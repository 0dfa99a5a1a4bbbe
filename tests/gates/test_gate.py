import pyarrow as pa
import pytest
from nightrounds.expectations.gate import Gate
from nightrounds.expectations.suites import input_suite
from nightrounds.jobs.frames import spark_schema
from nightrounds.schemas.ledger import Account
from nightrounds.schemas.outputs import ENCOUNTERS
from nightrounds.schemas.settings import GateSettings

GOOD = {"encounter_key": "e1", "patient_key": "p1", "age": 90}
SECRET = "call 202-555-0177"
BAD = [GOOD, GOOD | {"age": 91}, {"encounter_key": "e2", "patient_key": SECRET}, {"patient_key": "p1"}]


def failed(gate):
    return {check.check for check in gate.failures}


@pytest.mark.parametrize("engine", ["pandas", "spark"])
def test_each_declared_constraint_can_fail_and_no_value_is_kept(engine, request, caplog):
    def frame(rows):
        if engine == "pandas":
            return pa.Table.from_pylist(rows, ENCOUNTERS.arrow).to_pandas()
        return request.getfixturevalue("spark").createDataFrame(rows, spark_schema(ENCOUNTERS.arrow))

    gate = Gate()
    assert gate.check_table(ENCOUNTERS, {"encounters": frame([GOOD]), "patients": frame([GOOD])}, 1) == 1
    assert not gate.failures
    gate.check_table(ENCOUNTERS, {"encounters": frame(BAD), "patients": frame([GOOD])}, 3)
    assert failed(gate) == {
        *("the key is unique", "age is in range", "encounter_key is set"),
        *("patient_key is in patients", "every row is accounted for"),
    }
    assert SECRET not in repr(gate.checks) + caplog.text


def test_an_extra_column_or_another_type_fails_the_schema():
    for written in (
        ENCOUNTERS.arrow.append(pa.field("name", pa.string())),
        ENCOUNTERS.arrow.set(0, pa.field("encounter_key", pa.int64())),
    ):
        gate = Gate()
        gate.check_schema(ENCOUNTERS, written)
        assert failed(gate) == {"the schema is as declared"}


@pytest.mark.parametrize(
    ("account", "before", "expected"),
    [
        ({"published": 950, "rejected": 50}, 0, None),
        ({"published": 949, "rejected": 51}, 0, "few rows are rejected"),
        ({"published": 1, "rejected": 1}, 0, None),
        ({"published": 1, "rejected": 2}, 0, "few rows are rejected"),
        (
            {"published": 994, "rejected": 6, "watched": 1000, "reasons": {"identifier_leak": 6}},
            0,
            "no known identifier is left",
        ),
        ({"published": 100, "unlinked": {"patients": 51}}, 0, "rows name known patients"),
        ({"published": 50}, 100, None),
        ({"published": 49}, 100, "volume has not collapsed"),
        ({"published": 1, "erased": 99}, 100, None),
    ],
)
def test_limits_on_counts(account, before, expected):
    gate = Gate()
    gate.check_counts(input_suite({"notes": Account(**account)}, {"notes": before}, GateSettings()))
    assert failed(gate) == ({expected} if expected else set())
