from tuner import log


def test_the_log_stays_within_its_limit_and_keeps_its_end(tmp_path, monkeypatch):
    monkeypatch.setattr(log, "SIZE_LIMIT", 2000)
    with log.recorded() as run_log:
        run_log.open(tmp_path)
        for number in range(500):
            log.log.info("line %d", number)
    assert sum(path.stat().st_size for path in tmp_path.iterdir()) <= 2 * 2000
    assert (tmp_path / "run.log").read_text().endswith("line 499\n")


def test_a_name_cannot_forge_a_record_or_reach_the_terminal(tmp_path):
    with log.recorded() as run_log:
        log.log.info("%s", "a\x1b[2J\udce9\nforged")
        run_log.open(tmp_path)
    assert (tmp_path / "run.log").read_text().endswith("a?[2J?\n    forged\n")


def test_a_full_disk_costs_only_the_log(tmp_path, capfd):
    (tmp_path / "run.log").symlink_to("/dev/full")
    with log.recorded() as run_log:
        run_log.open(tmp_path)
        log.log.info("lost")
    assert capfd.readouterr().err == ""
