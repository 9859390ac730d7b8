"""Ready means that HDFS takes a write, YARN has its nodes, and a failover would work."""

import time
from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from urllib.parse import urlsplit

from wordfreq.errors import WordfreqError
from wordfreq.hadoop.defaults import PACES
from wordfreq.node.admin import health, journals, membership, states
from wordfreq.node.admin.crash_loops import CrashLoops
from wordfreq.node.admin.site import Site
from wordfreq.node.admin.waiting import PermanentError, Standstill, Wait
from wordfreq.node.admin.web import UnavailableError, listens
from wordfreq.node.admin.webhdfs import HdfsError
from wordfreq.node.launch import Node

BLOCK_REPORT_SECONDS = 5
SAFE_MODE_REMEDY = (
    "Every worker has reported, so waiting will not end it. If blocks are lost, bring back the "
    "disks that held them, or give their files up with `hdfs dfsadmin -safemode leave` and "
    "`hdfs fsck / -delete`."
)


def wait_until_ready(site: Site, hosts: Sequence[str], timeout: float) -> None:
    """Wait for the cluster as a whole to work, and for `hosts` to be part of it."""
    checks, wait = _Checks(site, hosts), Wait("the cluster", timeout)
    crash_loops = CrashLoops(Node.load(), [*dict.fromkeys([*hosts, *site.spec.masters])])

    def wait_for(obstacle: Callable[[], str | None]) -> None:
        def unless_crashing() -> str | None:
            crash_loops.check()
            return obstacle()

        wait.until(unless_crashing)

    # HDFS first: its slow first write is then done while YARN is still starting.
    wait_for(checks.hdfs)
    if not site.spec.hdfs_only:
        wait_for(checks.yarn)
    wait_for(checks.daemons)
    if site.spec.highly_available:
        wait_for(checks.failover)


def lost_blocks(site: Site) -> list[str]:
    """Reports lost blocks. The cluster works without them, but nobody should think it whole."""
    deadline = time.monotonic() + BLOCK_REPORT_SECONDS
    with suppress(UnavailableError):  # A failover at this moment leaves the cluster ready.
        while problems := list(health.lost_block_problems(states.hdfs_state(site))):
            if time.monotonic() > deadline:  # A worker that has just started may yet report them.
                return problems
            time.sleep(0.2)
    return []


class _Checks:
    """Each public method names an obstacle, or none."""

    def __init__(self, site: Site, hosts: Sequence[str]) -> None:
        self._site = site
        self._hosts = hosts
        self._workers = [host for host in hosts if host in site.spec.workers]
        # Ten heartbeats, in which any worker that is up has said all that it has to say.
        self._standstill = Standstill(10 * PACES[site.spec.platform].datanode_heartbeat_s)
        self._lasting: tuple[str, str] | None = None

    def hdfs(self) -> str | None:
        """An obstacle that stays the same while all that could remove it is running is final."""
        self._lasting = None
        try:
            return self._journal_obstacle() or self._hdfs_obstacle()
        finally:
            self._end_a_standstill()

    def yarn(self) -> str | None:
        return _first(health.yarn_problems(states.nodemanagers(self._site), self._workers))

    def daemons(self) -> str | None:
        return _first(health.daemon_problems(states.daemon_states(self._site, self._hosts)))

    def failover(self) -> str | None:
        site = self._site
        if obstacle := self.hdfs():  # Its write shows which journals the NameNode still has.
            return obstacle
        found, behind = journals.journal_states(site), journals.behind(site)
        if any(found[host] == "formatted" for host in behind):
            membership.roll_edits()  # A journal is written to again from the next segment.
        ours = {host: state for host, state in found.items() if host in self._hosts}
        return _first(health.journal_problems(ours, behind)) or _first(
            health.standby_problems(states.standby_datanodes(site, self._hosts), self._workers)
        )

    def _end_a_standstill(self) -> None:
        identity, message = self._lasting or (None, "")
        if self._standstill.reached(identity):
            # Files deleted since a backup have no blocks. The restore goes on to name them.
            if SAFE_MODE_REMEDY in message and self._site.spec.is_converting("restore"):
                membership.run_as_superuser(["hdfs", "dfsadmin", "-safemode", "leave"])
                return
            raise PermanentError(message)

    def _journal_obstacle(self) -> str | None:
        # These conversions format every journal, and until then the journals look lost.
        if self._site.spec.is_converting("ha", "restore"):
            return None
        found = journals.journal_states(self._site)
        if problem := _first(health.lost_quorum_problems(found, self._site.spec.majority)):
            self._lasting = problem, problem
        return problem

    def _hdfs_obstacle(self) -> str | None:
        site, hdfs = self._site, self._site.hdfs()
        with suppress(WordfreqError):
            hdfs.status("/")  # WebHDFS takes a second to load, and can do so while others start.
        if not any(listens(master, site.port("namenode") or 0) for master in site.spec.masters):
            return f"The NameNode on {' or '.join(site.spec.masters)} does not answer."
        for worker in self._workers:  # Far cheaper than the NameNode's report.
            if not listens(worker, site.port("datanode") or 0):
                return f"The DataNode on {worker} does not answer."
        state = states.hdfs_state(site)
        if problem := _first(health.hdfs_problems(state, self._workers)):
            if all(state.datanodes.get(h) in ("live", "full") for h in site.spec.workers):
                remedy = SAFE_MODE_REMEDY if "reported blocks" in problem else ""
                self._lasting = problem, f"{problem} {remedy}".strip()
            return problem
        try:
            hdfs.mkdirs("/user/hadoop")
            hdfs.mkdirs("/tmp")
            hdfs.chmod("/tmp", 0o1777)  # The history server may have made it for itself alone.
            if site.spec.kerberos:  # The NodeManagers are no superusers, and cannot make it.
                logs = site.properties["yarn.nodemanager.remote-app-log-dir"]
                hdfs.mkdirs(urlsplit(logs).path, 0o1777)
            health.write_a_file(site)
        except HdfsError as error:
            self._lasting = error.kind, health.refused_write(error)
            return health.refused_write(error)
        return None


def _first(problems: Iterable[str]) -> str | None:
    return next(iter(problems), None)
