"""A plane written with pymavlink, which `wilco fly --link` must fly round its fence.

Usage: peer.py WILCO. Both sides' frames are saved as a telemetry log, which `wilco report` must then read.
"""

import json
import math
import select
import socket
import struct
import subprocess
import sys
import time

from pymavlink.dialects.v20 import ardupilotmega as mavlink

HOME = (-35.36, 149.16)
# Metres in a degree of latitude and of longitude there.
DEGREE = (110_947.0, 90_889.0)
TARGET, KEEP_OUT, RADIUS = (1600.0, 0.0), (900.0, 20.0), 150.0
SPEED, TICK = 22.0, 0.2
GUIDED, LOITER = 15, 12
PARAMETERS = {"SYSID_MYGCS": 255, "FS_GCS_ENABL": 1, "FS_LONG_ACTN": 1, "AIRSPEED_CRUISE": SPEED}


def degrees(place):
    east, north = place
    return round((HOME[0] + north / DEGREE[0]) * 1e7), round((HOME[1] + east / DEGREE[1]) * 1e7)


class Plane:
    """It turns at once, as hard as a command allows, which is not how ArduPlane does."""

    lists = {
        mavlink.MAV_MISSION_TYPE_MISSION: [
            (mavlink.MAV_CMD_NAV_WAYPOINT, 0, (0.0, 0.0)),
            # No dialect has this command.
            (59_999, 0, (0.0, 0.0)),
            (mavlink.MAV_CMD_NAV_WAYPOINT, 0, TARGET),
        ],
        mavlink.MAV_MISSION_TYPE_FENCE: [(mavlink.MAV_CMD_NAV_FENCE_CIRCLE_EXCLUSION, RADIUS, KEEP_OUT)],
    }

    def __init__(self, connection, log):
        self.connection, self.log = connection, log
        self.link = mavlink.MAVLink(self, srcSystem=7, srcComponent=1)
        self.ticks, self.place, self.course, self.held = 0, (0.0, 0.0), 0.0, None
        self.modes, self.beats, self.closest = [LOITER], 0, math.inf

    def keep(self, frame):
        self.log.write(struct.pack(">Q", round((1.7e9 + self.ticks * TICK) * 1e6)) + frame)

    def write(self, frame):
        self.keep(frame)
        self.connection.sendall(frame)

    def beat(self):
        armed = mavlink.MAV_MODE_FLAG_SAFETY_ARMED | mavlink.MAV_MODE_FLAG_CUSTOM_MODE_ENABLED
        self.link.heartbeat_send(mavlink.MAV_TYPE_FIXED_WING, mavlink.MAV_AUTOPILOT_ARDUPILOTMEGA, armed, self.modes[-1], 4)

    def tick(self):
        self.ticks += 1
        course, most = self.held or (self.course + 1, 5.0)
        most *= TICK / SPEED
        self.course += max(-most, min(most, math.remainder(course - self.course, math.tau)))
        east, north = SPEED * math.sin(self.course), SPEED * math.cos(self.course)
        self.place = (self.place[0] + east * TICK, self.place[1] + north * TICK)
        self.closest = min(self.closest, math.dist(self.place, KEEP_OUT) - RADIUS)
        milliseconds, velocity = round(self.ticks * TICK * 1000), (round(north * 100), round(east * 100), 0)
        self.link.global_position_int_send(milliseconds, *degrees(self.place), 700_000, 100_000, *velocity, 0)
        if self.ticks % 5 == 0:
            self.beat()
            self.link.simstate_send(*[0] * 9, *degrees(self.place))

    def answer(self, message):
        self.keep(message.get_msgbuf())
        kind, sender = message.get_type(), (message.get_srcSystem(), message.get_srcComponent())
        assert getattr(message, "target_system", 7) == 7, message
        if kind == "HEARTBEAT":
            self.beats += sender[0] == PARAMETERS["SYSID_MYGCS"]
        elif kind == "PARAM_REQUEST_READ" and message.param_id in PARAMETERS:
            self.link.param_value_send(message.param_id.encode(), PARAMETERS[message.param_id], 9, len(PARAMETERS), 0)
        elif kind == "MISSION_REQUEST_LIST":
            self.link.mission_count_send(*sender, len(self.lists[message.mission_type]), message.mission_type)
        elif kind == "MISSION_REQUEST_INT":
            command, first, place = self.lists[message.mission_type][message.seq]
            fields = (message.seq, 0, command, 0, 1, first, 0, 0, 0, *degrees(place), 100, message.mission_type)
            self.link.mission_item_int_send(*sender, *fields)
        elif kind in ("COMMAND_LONG", "COMMAND_INT"):
            if message.command == mavlink.MAV_CMD_DO_SET_MODE and message.param2 != self.modes[-1]:
                assert message.param1 == mavlink.MAV_MODE_FLAG_CUSTOM_MODE_ENABLED and self.beats > 0
                self.modes.append(int(message.param2))
                self.held = None
            elif message.command == mavlink.MAV_CMD_GUIDED_CHANGE_HEADING:
                assert self.modes[-1] == GUIDED and message.param1 == 0, message
                assert 0 <= message.param2 < 360 and message.param3 > 0, message
                self.held = (math.radians(message.param2), message.param3)
            self.link.command_ack_send(message.command, mavlink.MAV_RESULT_ACCEPTED, 0, 0, *sender)


def main(wilco):
    listener = socket.create_server(("127.0.0.1", 0))
    listener.settimeout(60)
    address = f"tcp:127.0.0.1:{listener.getsockname()[1]}"
    with subprocess.Popen([wilco, "fly", "--link", address, "--json"], stdout=subprocess.PIPE) as flight:
        with listener.accept()[0] as connection, open("peer.tlog", "wb") as log:
            connection.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
            plane = Plane(connection, log)
            try:
                while plane.ticks < 3000:
                    plane.tick()
                    due = time.monotonic() + TICK / 5
                    while select.select([connection], [], [], max(0, due - time.monotonic()))[0]:
                        if not (received := connection.recv(4096)):
                            raise ConnectionResetError
                        for message in plane.link.parse_buffer(received) or []:
                            plane.answer(message)
                flight.kill()
            except ConnectionError:
                pass
        flown = json.load(flight.stdout)
    assert flown["arrived"] and math.dist(plane.place, TARGET) < 200, (flown["outcome"], plane.place)
    assert plane.modes == [LOITER, GUIDED, LOITER], plane.modes
    assert plane.closest > 10 and abs(plane.closest - flown["closest_zone_m"]) < 2, plane.closest

    report = json.loads(subprocess.check_output([wilco, "report", "peer.tlog", "--json"]))
    assert [it["mode"] for it in report["modes"]] == ["LOITER", "GUIDED", "LOITER"], report["modes"]
    assert abs(report["distance_km"] * 1000 - report["time_s"] * SPEED) < 10, report
    assert abs(report["closest_m"] - plane.closest) < 2 and not report["warnings"], report
    print(f"arrived, {plane.closest:.0f} m from the keep-out at the closest")


main(sys.argv[1])
