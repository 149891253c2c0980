"""Clones a scripted pilot in JSBSim's F-16, and has the clone fly fresh turns there.

    pip install jsbsim
    python tests/jsbsim_f16.py target/release/wilco

It fails if the clone crashes or leaves a turn unfinished.
"""

import csv
import json
import math
import random
import subprocess
import sys
import tempfile
from collections import deque
from pathlib import Path

import jsbsim

TICK_S = 0.1
ALTITUDE_FT, SPEED_KT = 10_000, 350
RECORDED, FRESH = range(30), range(100, 120)  # the seeds of the turns


def trimmed_f16():
    fdm = jsbsim.FGFDMExec(None)
    fdm.load_model("f16")
    fdm["ic/h-sl-ft"], fdm["ic/vc-kts"] = ALTITUDE_FT, SPEED_KT
    fdm["gear/gear-cmd-norm"] = fdm["gear/gear-pos-norm"] = 0
    fdm["propulsion/set-running"] = -1
    fdm.run_ic()
    fdm["simulation/do_simple_trim"] = 1
    return fdm


def fly(seed, pilot):
    """Flies level, one turn and level again. Returns the rows, and whether it was completed."""
    fdm, draw = trimmed_f16(), random.Random(seed)
    bank = draw.uniform(10, 45) * (-1) ** seed
    turn = abs(bank) * draw.uniform(1.5, 3)
    throttle, rows = fdm["fcs/throttle-cmd-norm"], []
    ramp = eased = goal = turned = 0.0
    end = None
    for tick in range(3000):
        if end is None and turned >= turn:
            end = tick + 400
        # The bank goal moves at 3 degrees a second, with its corners rounded.
        wanted = bank if tick >= 100 and end is None else 0
        ramp += max(-0.3, min(0.3, wanted - ramp))
        eased += (ramp - eased) * TICK_S / 1.5
        goal += (eased - goal) * TICK_S / 1.5
        row = {
            "time_s": round(tick * TICK_S, 1),
            "bank_deg": fdm["attitude/phi-deg"],
            "goal_bank_deg": goal,
            "pitch_deg": fdm["attitude/theta-deg"],
            "altitude_ft": fdm["position/h-sl-ft"],
            "goal_altitude_ft": ALTITUDE_FT,
            "climb_fpm": fdm["velocities/h-dot-fps"] * 60,
        }
        if tick == end or not (fdm["position/h-agl-ft"] > 100 and abs(row["bank_deg"]) < 90):
            return rows, tick == end
        row["aileron"], row["elevator"] = pilot(row)
        rows.append(row)
        # JSBSim's elevator is positive nose down. The throttle only holds the speed.
        fdm["fcs/aileron-cmd-norm"], fdm["fcs/elevator-cmd-norm"] = row["aileron"], -row["elevator"]
        fdm["fcs/throttle-cmd-norm"] = throttle + 0.01 * (SPEED_KT - fdm["velocities/vc-kts"])
        for _ in range(round(TICK_S / fdm.get_delta_t())):
            fdm.run()
        turned += math.degrees(fdm["velocities/psidot-rad_sec"]) * TICK_S * math.copysign(1, bank)
    return rows, False


class Demonstrator:
    """A simulated pilot with a reaction delay, a dead band, an unsteady hand and a waiting time."""

    def __init__(self, seed):
        self.draw, self.seen = random.Random(-seed), deque(maxlen=5)
        self.controls, self.waits = [0.0, 0.0], [0, 0]

    def __call__(self, row):
        self.seen.append(row)
        if len(self.seen) < self.seen.maxlen:
            return self.controls
        before, late = self.seen[0], self.seen[1]

        def rate(key):
            return (late[key] - before[key]) / TICK_S

        bank = math.radians(late["bank_deg"])
        off = late["bank_deg"] - late["goal_bank_deg"]
        roll = -off / 3 - rate("bank_deg") + rate("goal_bank_deg")
        high = late["altitude_ft"] - late["goal_altitude_ft"]
        lift = ((-high * 5 - late["climb_fpm"]) / 4 - rate("climb_fpm")) / 1930
        lift += 1.5 * math.tan(bank) * math.radians(rate("bank_deg"))
        # Each need, its dead band, and what full deflection gives: degrees a second, and g.
        for control, (need, band, full) in enumerate([(roll, 0.25, 170), (lift, 0.015, 8)]):
            self.waits[control] -= 1
            noticed = abs(need) > band * self.draw.uniform(0.7, 1.3) and self.draw.random() < 0.25
            if noticed and self.waits[control] <= 0:
                felt = need * self.draw.gauss(1, 0.3) + self.draw.gauss(0, band)
                self.controls[control] += felt / full
                self.waits[control] = 10
        return self.controls


def report(name, flights):
    rows = [row for rows, _ in flights for row in rows]
    offs = [
        (abs(r["altitude_ft"] - ALTITUDE_FT), abs(r["climb_fpm"]), abs(r["bank_deg"] - r["goal_bank_deg"]))
        for r in rows
    ]
    altitude, climb, bank = (sum(column) / len(rows) for column in zip(*offs))
    inside = sum(ft <= 100 and fpm <= 1000 and deg <= 3 for ft, fpm, deg in offs) / len(rows)
    print(
        f"{name}: {sum(done for _, done in flights)} of {len(flights)} turns, {inside:.1%} inside the "
        f"envelope, off by {altitude:.1f} ft, {climb:.0f} ft/min and {bank:.2f} degrees"
    )


def main(wilco="wilco"):
    jsbsim.FGJSBBase().debug_lvl = 0
    with tempfile.TemporaryDirectory() as folder:
        trace, clone = Path(folder, "trace.csv"), Path(folder, "clone.toml")
        rows = [row for seed in RECORDED for row in fly(seed, Demonstrator(seed))[0]]
        with trace.open("w", newline="") as file:
            writer = csv.DictWriter(file, rows[0])
            writer.writeheader()
            writer.writerows(rows)
        subprocess.run([wilco, "autopilot", "train", trace, "--out", clone], check=True)

        command = [wilco, "autopilot", "drive", clone]
        with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True) as drive:

            def cloned(row):
                print(json.dumps(row), file=drive.stdin, flush=True)
                answer = json.loads(drive.stdout.readline())
                return answer["aileron"], answer["elevator"]

            flights = [fly(seed, cloned) for seed in FRESH]
    report("demonstrator", [fly(seed, Demonstrator(seed)) for seed in FRESH])
    report("clone", flights)
    return 0 if all(done for _, done in flights) else 1


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]))
