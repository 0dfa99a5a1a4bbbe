import ward
from nightrounds.jobs import pipeline
from nightrounds.jobs.demo.eeg import write_recording
from nightrounds.schemas.settings import load_settings
from support import leaked, pseudonym, read_table, write_source


def test_a_source_of_recordings_alone_runs_and_an_unchanged_file_is_not_read_again(spark, spark_logs, tmp_path):
    names = ("Zebulon Quartermaine.edf", "other.edf", "broken.edf", "absent Larkspur.edf")
    rows = [{"eeg_id": place, "patient_id": place, "path": name} for place, name in enumerate(names)]
    source, out = write_source(tmp_path / "source", eeg=rows), tmp_path / "out"
    for name in names[:2]:
        write_recording(source / name, "normal", 1, "Zebulon_Quartermaine")
    (source / "broken.edf").write_text("Zebulon Quartermaine")
    settings = load_settings(source=source, out=out)

    summary = pipeline.run(spark, settings)
    assert (summary.counts, summary.leak_check) == ({"recordings_read": 2, "episodes_scored": 0}, "not checked")
    assert {(row["key"], row["reason"]) for row in read_table(out, "rejects")} == {
        (pseudonym("eeg", 2), "not_edf"),
        (pseudonym("eeg", 3), "missing_file"),
    }
    assert all(0 < len(row["fingerprint"]) <= 128 for row in read_table(out, "eeg_fingerprints"))
    assert not leaked(ward.PLANTED, out, spark_logs)

    write_recording(source / "other.edf", "seizure", 2, "X")
    assert pipeline.run(spark, settings, stage="eeg", run_id="again").counts == {"recordings_read": 1}
