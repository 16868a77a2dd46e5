from attribution.formats import dump_line
from tests.attribution.formats.real_logs import check_real, expectations, read_real
from tests.attribution.formats.samples import read
from tests.real_data import needs_real_data

pytestmark = needs_real_data


def test_every_real_file_is_read_with_no_flag_and_keeps_what_it_should():
    for name, facts in expectations().items():
        check_real(name, facts)


def test_the_whole_folder_is_read_at_once_and_comes_back_from_our_format():
    outcome = read_real("")
    assert outcome.errors == []
    assert len(set(outcome.ids)) == sum(facts["logs"] for facts in expectations().values())
    assert read(b"".join(map(dump_line, outcome.logs))).logs == outcome.logs
