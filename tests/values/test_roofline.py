from tuner.values.roofline import Roofline


def test_the_slower_of_the_two_rates_sets_the_limit():
    product, copy = Roofline(4 * 10**9, 10**6, 400.0, 2.0), Roofline(10**6, 4 * 10**7, 400.0, 2.0)
    assert (product.limit_us, product.bound, product.share(40.0)) == (10, "arithmetic", 0.25)
    assert (copy.limit_us, copy.bound, copy.share(40.0)) == (20, "bandwidth", 0.5)


def test_an_unknown_rate_or_time_gives_no_share():
    assert Roofline(10**9, 10**6).share(5.0) is None
    assert Roofline(10**9, 10**6, 400.0, 2.0).share(None) is None
