"""The interpreter goes on, whatever a run does. Each test has a process of its own."""

import sys

import pytest
from tools import ENDLESS, HOUSE, TOWER, in_own_process


def test_other_threads_go_on_during_a_run_and_ctrl_c_stops_it():
    script = f"""
        import _thread, contextlib, io, signal, threading

        # A shell starts its background jobs with Ctrl-C ignored.
        signal.signal(signal.SIGINT, signal.default_int_handler)

        def interrupt():
            while "started" not in printed.getvalue():
                pass
            _thread.interrupt_main()

        with contextlib.redirect_stdout(io.StringIO()) as printed:
            threading.Thread(target=interrupt).start()
            try:
                psm.run(source={ENDLESS!r}, max_steps=2**64 - 1, threads=1)
            except KeyboardInterrupt:
                # The one thread is only free for this if the first run has ended.
                after = psm.run(source={TOWER!r}, threads=1)
        print(after.reports["gfa"].sum)
    """
    assert in_own_process(script) == "320.0\n"


def test_a_stdout_that_fails_stops_the_run():
    script = """
        import contextlib, io

        closed = io.StringIO()
        closed.close()
        with contextlib.redirect_stdout(closed), contextlib.suppress(ValueError):
            psm.run(source="while (true) print(1);", max_steps=2**64 - 1, threads=1)
        psm.run(source="print(2);", threads=1)
    """
    assert in_own_process(script) == "2\n"


def test_deep_programs_need_none_of_the_callers_stack():
    script = """
        import threading

        def work():
            deep = "rules { start :: a(3000); a(int n) : n > 0 : a(n - 1); a(int n) :: b.; }"
            print(psm.run(source=deep).quantities["solids"]["count"])
            print(psm.run(source='double a = 1; report("x", a' + " * a" * 150 + ");").reports["x"].sum)
            for source in ["int f(int n) { return f(n + 1); } print(f(0));", "print(" + "(" * 100_000]:
                try:
                    psm.run(source=source)
                except psm.Error as error:
                    print(error.line)

        threading.stack_size(64 << 10)
        threading.Thread(target=work).start()
    """
    assert in_own_process(script).split() == ["1", "1.0", "1", "1"]


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux keeps to a cap on memory")
def test_a_shortage_of_memory_is_an_error():
    script = f"""
        import resource

        resource.setrlimit(resource.RLIMIT_AS, (1_900_000_000, 1_900_000_000))
        for work in [
            lambda: psm.run(source="double[][] a; while (true) a.append(new double[1000]);", threads=2),
            lambda: psm.run(source='rules {{ a :: I("sphere", {{1}}) b.; }}', segments=4096, threads=2).meshes(),
        ]:
            try:
                work()
            except psm.Error as error:
                print("there is not enough memory" in str(error))
        print(psm.run(source={TOWER!r}, threads=2).reports["gfa"].sum)
    """
    assert in_own_process(script).split() == ["True", "True", "320.0"]


@pytest.mark.skipif(sys.platform == "win32", reason="Windows has no fork")
def test_programs_and_models_work_after_a_fork():
    script = f"""
        import multiprocessing

        program = psm.compile(source={TOWER!r})
        house = psm.run({str(HOUSE)!r})

        def work(floors):
            return program.run(params={{"floors": floors}}).reports["gfa"].sum, house.select("room").quantities["voids"]

        with multiprocessing.get_context("fork").Pool(2) as pool:
            found = pool.map(work, [1, 2, 3])
        print([area for area, _ in found], found[0] == work(1))
    """
    assert in_own_process(script) == "[80.0, 160.0, 240.0] True\n"


def test_python_ends_while_a_run_goes_on():
    script = f"""
        import io, sys, threading

        sys.stdout = io.StringIO()
        threading.Thread(target=psm.run, kwargs={{"source": {ENDLESS!r}, "max_steps": 2**64 - 1}}, daemon=True).start()
        while not sys.stdout.getvalue():
            pass
        print("ending", file=sys.__stdout__)
    """
    assert in_own_process(script) == "ending\n"


def test_a_missing_extra_says_how_to_install_it():
    script = f"""
        import sys

        sys.modules.update(pandas=None, geopandas=None, dask=None)
        model = psm.run(source={TOWER!r})
        print(len(model.meshes()))
        for work in (model.terminals, model.elements, model.geodataframe, lambda: psm.dask.sweep("a.psm")):
            try:
                work()
            except ImportError as error:
                print(error)
    """
    assert in_own_process(script).splitlines() == [
        "1",
        'terminals() needs pandas; install it with: pip install "psm-lang[pandas]"',
        'elements() needs pandas; install it with: pip install "psm-lang[pandas]"',
        'geodataframe() needs geopandas; install it with: pip install "psm-lang[geopandas]"',
        'psm.dask.sweep needs dask; install it with: pip install "psm-lang[dask]"',
    ]
