"""scripts/sensor.py on simulated ESP32, SAMD and CircuitPython boards."""

import socket
from concurrent.futures import ThreadPoolExecutor

import pytest

from link.kit import run_on_unix, simulated
from link.sim import boards
from link.sim.boards import outcome
from link.sim.sensing import Bench


@pytest.mark.parametrize(
    ("kind", "pin", "temperature"), [("nvs", 1, 37), ("littlefs1", 1, None), ("nvm", "A1", 21.5)]
)
@simulated
def test_it_sends_uptime_heap_a_pin_and_the_temperature_where_there_is_one(kind, pin, temperature):
    bench = Bench(kind)
    bench.run(2, read=bench.sensor.vitals(pin))
    assert [reading["uptime"] for reading in bench.readings] == [5, 15]
    reading = bench.readings[0]
    assert reading["adc"] == 1001 and reading["free_heap"] > 0
    assert reading.get("temperature") == temperature


@simulated
def test_uptime_outlasts_the_wrap_of_the_ticks():
    bench = Bench("littlefs2")
    bench.run(30, interval=86400, pause=0)
    assert bench.readings[-1]["uptime"] == 29 * 86400


@simulated
def test_deep_sleep_pauses_only_at_a_cold_boot_and_writes_no_flash_at_a_wake():
    bench = Bench("nvs")
    assert bench.run(1, interval=60, sleep="deep")
    assert bench.events == [("awake", 5), ("awake", 0.2), ("deep", 60)]
    bench.events.clear()
    writes = bench.board.flash_writes
    for wake in range(15):
        bench.boot(boards.DEEPSLEEP_RESET)
        assert bench.run(wake + 2, interval=60, sleep="deep")
    assert bench.events == [("awake", 0.2), ("deep", 60)] * 15
    assert (bench.counters, bench.board.flash_writes) == (list(range(16)), writes)


@simulated
def test_light_sleep_follows_a_pause_that_lets_mpremote_in():
    bench = Bench("littlefs1")
    bench.run(2, interval=60, sleep="light")
    assert bench.events == [("awake", 5)] + [("awake", 0.2), ("light", 60)] * 2


@pytest.mark.parametrize(("kind", "over_serial"), [("littlefs1", False), ("nvs", True)])
@simulated
def test_deep_sleep_is_refused_on_samd_and_over_serial(kind, over_serial):
    bench = Bench(kind)
    send = bench.sensor.serial if over_serial else bench.send
    assert "ESP32 on a radio" in outcome(lambda: bench.run(1, send=send, sleep="deep"))


@simulated
def test_it_joins_wifi_and_joins_again_after_an_outage():
    bench, calls = Bench("nvs"), []

    def read():
        calls.append(len(calls))
        bench.wlan.reachable = calls[-1] not in (0, 3, 4)
        return calls[-1]

    bench.run(4, read=read, send=bench.sensor.over_wifi("home", "secret", bench.send))
    assert bench.readings == [1, 2, 5, 6]


@simulated
def test_wifi_is_off_in_light_sleep_and_is_joined_again_for_each_reading():
    bench = Bench("nvs")
    bench.run(3, send=bench.sensor.over_wifi("home", "secret", bench.send), sleep="light")
    assert (bench.counters, bench.wlan.on) == ([0, 1, 2], False)


@simulated
def test_an_esp32_whose_firmware_cannot_read_its_temperature_sends_the_rest():
    import sys

    bench = Bench("nvs")
    del sys.modules["esp32"].mcu_temperature
    assert set(bench.sensor.vitals()()) == {"uptime", "free_heap"}


@pytest.mark.parametrize("answer", [b"", b"\x20\x02\0\0"], ids=["at the login", "after it"])
def test_a_broker_that_falls_silent_costs_one_reading_and_does_not_hang_the_node(answer):
    with socket.create_server(("127.0.0.1", 0)) as server, ThreadPoolExecutor() as pool:
        server.settimeout(90)
        node = pool.submit(
            run_on_unix,
            "from link.sim.boards import outcome\nimport sensor\nsensor.NETWORK_TIMEOUT = 0.3\n"
            f"print(outcome(sensor.mqtt(*{server.getsockname()}), b'\\xa1\\1' + bytes(27)))",
        )
        with server.accept()[0] as connection:
            connection.sendall(answer)
            assert "ETIMEDOUT" in node.result(90)


@simulated
def test_a_failing_reading_is_skipped_but_a_lost_key_stops_the_sensor():
    bench, divisors = Bench("nvs"), [1, 0, 2]
    bench.run(2, read=lambda: 10 // divisors.pop(0))
    assert bench.readings == [10, 5]

    def erase_and_read():
        bench.board.stored.clear()

    assert outcome(lambda: bench.run(3, read=erase_and_read)).startswith("NotProvisioned")
