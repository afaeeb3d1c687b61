import pytest

from sbi_dash.errors import InputError
from sbi_dash.model.parameters import Model
from sbi_dash.ui.typed_numbers import parse_number


@pytest.mark.parametrize(
    ("name", "text", "value"),
    [
        ("n", "20,000", 20_000),
        ("n", " 2 000", 2000),
        ("n", "1e3", 1000),
        ("p", "0,005", 0.005),
        ("baseline", "−.1", -0.1),
    ],
)
def test_numbers_as_people_type_them(name, text, value):
    parsed = parse_number(text, Model.param[name])
    assert (parsed, type(parsed)) == (value, type(value))


@pytest.mark.parametrize("text", ["", "nan", "inf", "1e999", "2.5", "2,5", "1", "50001", "ten"])
def test_bad_numbers(text):
    with pytest.raises(InputError, match="whole number from 2 to 50,000"):
        parse_number(text, Model.param.n)
