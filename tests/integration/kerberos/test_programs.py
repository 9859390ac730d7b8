"""Copies and users' own programs on a secured cluster."""

import re

import pytest

from tests.commands import SAMPLES, run_process

pytestmark = pytest.mark.cluster

SPARK = """
import sys, time
from pyspark.sql import SparkSession

spark = SparkSession.builder.getOrCreate()
time.sleep(int(sys.argv[1]))
spark.range(1000).repartition(2).write.mode("overwrite").parquet("numbers")
context = spark.sparkContext
print(spark.read.parquet("numbers").count(), context.sparkUser(), context.uiWebUrl)
print(context.getConf().get("spark.network.crypto.enabled"))
"""


def run(cluster, kind, *arguments, status=0):
    done = run_process("run", kind, "--cluster", cluster.name, "--user", "alice", *arguments)
    assert done.status == status, done.stderr
    return done


def check_spark(cluster, folder, release, idle_seconds=0):
    (folder / "job.py").write_text(SPARK)
    done = run(cluster, "spark", "--spark", release, folder / "job.py", "--", str(idle_seconds))
    assert done.stdout.split() == [b"1000", b"alice", b"None", b"true"]


def test_put_and_get_act_as_the_user(secured, tmp_path):
    text = SAMPLES / "zh.txt"
    secured.do("put", "--user", "alice", text, "copied.txt")
    secured.do("get", "/user/alice/copied.txt", tmp_path)
    assert (tmp_path / "copied.txt").read_bytes() == text.read_bytes()
    assert "user=bob" in secured.refusal("put", "--user", "bob", text, "/user/alice/bobs")


def test_a_user_who_was_never_added_is_told_how(secured):
    job = run_process("submit", SAMPLES / "zh.txt", "--cluster", secured.name, "--user", "nobody")
    assert job.status == 1
    assert "cluster user add nobody" in job.stderr


@pytest.mark.full
def test_a_ticket_that_was_left_on_the_master_does_not_decide_who_copies(secured, tmp_path):
    secured.shell("kinit -kt /var/lib/hadoop/secrets/hadoop/users/bob.keytab bob")
    try:
        secured.do("put", SAMPLES / "zh.txt", "/user/alice/from-the-superuser")
    finally:
        secured.shell("kdestroy")
    secured.do("put", "--node", SAMPLES / "zh.txt", "on-the-node")
    secured.do("get", "--node", "on-the-node", tmp_path)
    secured.shell("rm on-the-node")  # A later test lists every file that a task can read.
    assert (tmp_path / "on-the-node").read_bytes() == (SAMPLES / "zh.txt").read_bytes()


@pytest.mark.full
def test_pydoop_and_streaming_run_and_a_failed_task_is_explained(secured, tmp_path):
    text, separate = tmp_path / "in.txt", "-Dmapreduce.job.ubertask.enable=false"
    text.write_text("be to better\n")
    assert run(secured, "pydoop", SAMPLES / "jobs/longest.py", text).stdout == b"b\tbetter\nt\tto\n"
    assert run(secured, "streaming", "--mapper", "wc -w", text).stdout.split()[0] == b"3"
    (tmp_path / "bad.py").write_text("def mapper(_, line, writer):\n    raise KeyError(line)\n")
    failed = run(secured, "pydoop", tmp_path / "bad.py", text, separate, status=1)
    assert "KeyError: 'be to better'" in failed.stderr


@pytest.mark.full
def test_a_jar_runs(secured, tmp_path):
    examples = secured.shell("ls $HADOOP_HOME/share/hadoop/mapreduce/*-examples-*.jar").strip()
    secured.do("get", "--node", examples, tmp_path / "examples.jar")
    done = run(secured, "jar", tmp_path / "examples.jar", "--", "pi", "1", "1000")
    assert re.search(rb"Pi is 3\.1", done.stdout)


@pytest.mark.full
@pytest.mark.parametrize("release", ["3.5", "4"])
def test_spark_runs_encrypted_and_with_no_page(secured, tmp_path, release):
    check_spark(secured, tmp_path, release)


@pytest.mark.full
@pytest.mark.parametrize("release", ["3.4", "2.7"])
def test_one_command_outlasts_its_ticket(cluster, tmp_path, release):
    cluster.do("up", "--kerberos", "--hadoop", release, "-Dwordfreq.kerberos.ticket-seconds=120")
    cluster.do("user", "add", "alice")
    check_spark(cluster, tmp_path, "3.5", idle_seconds=450)  # Servers allow five minutes' skew.
