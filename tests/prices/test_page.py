import pytest

from models.planning.owned_hardware import owned_rate
from tests.support.build import at, costs, load, pod
from tests.support.pages import open_page, words


def test_an_owned_servers_cost_is_spread_over_its_gpus_and_hours():
    rate = owned_rate(280_512, 8, 4, watts=8000, pue=1.5, price_per_kwh=0.2, hosting_a_month=584.4)
    # 4 years are 35,064 hours, 12 kW cost 2.40 an hour, and a month is 730.5 hours.
    assert (*rate, rate.hourly) == pytest.approx((1, 0.3, 0.1, 1.4))


def test_what_is_typed_into_the_forms_is_a_load(home, goodspend):
    def press(label):
        next(button for button in page.button if button.label == label).click().run()

    load(home, allocations=[pod(gpus=2, gpu_model="H100")])
    page = open_page(home, "prices")
    page.date_input("rate 0 starts").set_value(at().date())
    page.selectbox("rate 0 gpu_model").select("H100")
    page.selectbox("rate 0 currency").select("EUR")
    page.text_input("rate 0 price").set_value("280 512").run()
    assert "1.0000 EUR a GPU-hour" in words(page)
    press("Review rate")
    assert "EUR would have no exchange rate" in words(page)

    page.selectbox("exchange 0 currency").select("EUR")
    page.text_input("exchange 0 value").set_value("1,25")
    press("Review exchange rate")
    press("Save")
    page.run()
    press("Review rate")
    assert "| ml | $3.60 | $2.50 | -$1.10 |" in words(page)
    press("Save")

    assert costs(home, "team") == {"ml": 2.5}
    assert [row["kind"] for row in goodspend.json("loads")] == ["allocations", "exchange_rates", "rates"]
