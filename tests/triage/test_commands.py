import csv
import json

import psycopg2
import pytest


def test_sql_prints_a_table_json_or_csv(docket, command):
    docket.scored(docket.case(), 0.25)
    query = "select rank, reversal_probability as p, model_validated from analytics.backlog; -- a comment"
    assert command("sql", query).stdout.split()[-3:] == ["1", "0.25", "false"]
    assert json.loads(command("sql", query, "--json").stdout) == {"rank": 1, "p": 0.25, "model_validated": False}
    lines = command("sql", "-", "--csv", input=query).stdout.splitlines()
    assert list(csv.reader(lines)) == [["rank", "p", "model_validated"], ["1", "0.25", "false"]]


def test_sql_streams_long_answers_and_takes_any_read_only_statement(command):
    assert len(command("sql", "select generate_series(1, 1700)", "--json").stdout.splitlines()) == 1700
    assert command("sql", "select 1 as n where false", "--csv").stdout.strip() == "n"
    assert json.loads(command("sql", "select '100%' like '%:x%' as a", "--json").stdout) == {"a": False}
    assert "Result" in command("sql", "explain select 1").stdout


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
def test_sql_reads_a_file_as_any_editor_saves_it(command, encoding):
    assert json.loads(command("sql", "-", "--json", input="select 'pensão' as a\r\n".encode(encoding)).stdout) == {
        "a": "pensão"
    }


def test_sql_warns_when_a_query_shows_unvalidated_scores_bare(docket, command):
    query = "select max(reversal_probability) from analytics.documents"
    docket.scored(None, 0.25, validated=True)
    assert command("sql", query).stderr == ""
    docket.scored(None, 0.25)
    assert "not validated for your court" in command("sql", query).stderr


@pytest.mark.parametrize(
    ("query", "cause"),
    [
        ("selec 1", 'syntax error at or near "selec"'),
        ("select rnak from analytics.backlog", "Perhaps you meant"),
        ("select * from public.texts", "permission denied"),
        ("create table analytics.mine ()", "read-only"),
        ("set role pauta_reviewer", "permission denied"),
        ("select 1 / (900 - n) from generate_series(1, 1000) n", "division by zero"),
    ],
)
def test_a_bad_query_gets_one_line(command, query, cause):
    result = command("sql", query)
    assert result.exit_code == 1
    assert cause in result.stderr
    assert result.stderr.count("\n") == 1


def test_the_analysts_address_opens_the_database_as_the_analyst(command):
    connection = psycopg2.connect(command("sql", "--url").stdout.strip())
    assert connection.info.user == "pauta_analyst"
    connection.close()


def test_sql_starts_without_heavy_packages(settings, pauta):
    result = pauta("sql", "select 1", settings=settings, env={"PYTHONPROFILEIMPORTTIME": "1"})
    imported = {line.rpartition("|")[2].strip() for line in result.stderr.splitlines()}
    assert result.returncode == 0
    assert "psycopg2" in imported
    assert not imported & {"torch", "numpy", "flask", "celery", "pyarrow"}


def test_accounts_are_added_changed_and_removed(command, visit):
    password = command("users", "add", "Inês", input="").stdout.split()[-1]
    visitor = visit()
    assert visitor.post("/login", name="inês", password=password).status_code == 303
    assert visitor.get("/review").status_code == 403
    command("users", "role", "inês", "reviewer")
    assert visitor.get("/review").status_code == 200
    assert command("users", "list").stdout.split()[-3:-1] == ["inês", "reviewer"]
    assert "another password" not in command("users", "password", "inês", input="another password\n").output
    assert visitor.get("/").status_code == 302
    assert visitor.post("/login", name="inês", password="another password").status_code == 303
    command("users", "remove", "inês")
    assert visitor.get("/").status_code == 302
    actions = [json.loads(line)["action"] for line in command("audit", "--json").stdout.splitlines()]
    assert actions == ["add_account", "log_in", "set_role", "set_password", "log_in", "remove_account"]


def test_a_bad_account_is_refused_with_the_cause(command):
    command("users", "add", "ana", input="")
    assert "exists" in command("users", "add", "ANA", input="").stderr
    assert "at least 10" in command("users", "add", "bia", input="short\n").stderr
    assert "no spaces" in command("users", "add", "shell:root", input="").stderr
    assert "no account bia" in command("users", "remove", "bia").stderr


def test_courts_are_listed_with_the_settings_in_force(docket, command):
    docket.case("São Inventado")
    listed = command("courts", "sao inventado", "--no-prediction")
    assert listed.stdout.splitlines()[-1].split() == ["São", "Inventado", "1", "false", "5"]
    assert "No case names the court TJX" in command("courts", "TJX", "--target-years", "2").stderr
    assert command("courts", "TJX").exit_code == 2
