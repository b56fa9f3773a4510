"""The Helm chart installs what the manifests do, and a real API server takes both."""

import json
import re
import tomllib
from pathlib import Path

import pytest
import yaml

from tests.deploy.kubernetes import Tools, skip_unless_installed

DEPLOY = Path(__file__).parents[2] / "deploy"
CHART = DEPLOY / "helm/goodspend"


@pytest.fixture
def run(tmp_path):
    skip_unless_installed()
    return Tools(tmp_path)


def objects(text):
    """By kind and name, without what only Helm or only Kustomize adds."""

    def bare(value):
        if isinstance(value, dict):
            tools_own = ("annotations", "namespace", "app.kubernetes.io/instance")
            return {key: bare(one) for key, one in value.items() if key not in tools_own}
        if isinstance(value, list):
            return list(map(bare, value))
        return re.sub(r"^goodspend-settings-\w+$", "goodspend-settings", value) if isinstance(value, str) else value

    return {(one["kind"], one["metadata"]["name"]): one for one in map(bare, filter(None, yaml.safe_load_all(text)))}


def test_the_chart_installs_the_same_as_the_manifests(run):
    run("helm", "lint", "--strict", CHART)
    chart = objects(run("helm", "template", "goodspend", CHART, "--set", "serviceMonitor.enabled=true").stdout)
    plain = objects(run("kubectl", "kustomize", DEPLOY).stdout)
    assert chart == plain | objects((DEPLOY / "monitoring/service-monitor.yaml").read_text())
    [container] = chart["Deployment", "goodspend-dashboard"]["spec"]["template"]["spec"]["containers"]
    secrets = [one["secretRef"]["name"] for one in container["envFrom"]]
    assert secrets == ["goodspend-sign-in", "goodspend-sources", "goodspend-notify"]
    version = tomllib.loads((DEPLOY.parent / "pyproject.toml").read_text())["project"]["version"]
    assert container["image"].endswith(f":{version}")


def test_an_ingress_needs_its_host(run):
    assert "Set ingress.host" in run("helm", "template", CHART, "--set", "ingress.enabled=true", check=False).stderr


def test_a_real_api_server_takes_both_under_the_restricted_pod_standard(run, tmp_path):
    def stored(namespace, kinds="deployments,services,pvc,ingresses"):
        found = json.loads(run("kubectl", "-n", namespace, "get", kinds, "-o", "json").stdout)["items"]
        return {f"{one['kind']} {one['metadata']['name']}": one for one in found}

    with run.api_server():
        for namespace in ("goodspend", "costs"):
            run("kubectl", "create", "namespace", namespace)
            run("kubectl", "label", "namespace", namespace, "pod-security.kubernetes.io/warn=restricted")
        run("kubectl", "apply", "-k", DEPLOY, "--validate=strict", "--warnings-as-errors")
        assert len(stored("goodspend")) == 3

        chosen = (
            "ingress.enabled=true,ingress.host=costs.example.com,ingress.tlsSecret=tls,ingress.className=nginx,"
            "nodeSelector.pool=tools,tolerations[0].operator=Exists,image.pullSecrets[0]=registry,"
            "volume.storageClass=ssd,pull.every=5m"
        )
        release = ("gpu", CHART, "-n", "costs", "--set", chosen)
        (rendered := tmp_path / "rendered.yaml").write_text(run("helm", "template", *release).stdout)
        run("kubectl", "apply", "-n", "costs", "-f", rendered, "--dry-run=server", "--warnings-as-errors")
        run("helm", "install", *release)
        before = stored("costs")
        assert sorted(before) == [
            "Deployment gpu-goodspend-dashboard",
            "Ingress gpu-goodspend",
            "PersistentVolumeClaim gpu-goodspend",
            "Service gpu-goodspend",
        ]

        (settings := tmp_path / "goodspend.toml").write_text('[teams."Müller & <Söhne>"]\ncost_center = "{{ 7 }}"\n')
        run("helm", "upgrade", *release, "--set-file", f"settings={settings}")
        after = stored("costs", "deployments,configmaps")
        assert after["ConfigMap gpu-goodspend-settings"]["data"] == {"goodspend.toml": settings.read_text()}
        old, new = (one["Deployment gpu-goodspend-dashboard"]["spec"]["template"] for one in (before, after))
        assert new != old  # so the pod restarts
        assert new["spec"]["containers"][0]["args"][-1] == "--every=5m"

        run("helm", "uninstall", "gpu", "-n", "costs")
        [claim] = stored("costs").values()
        assert claim["kind"] == "PersistentVolumeClaim" and "deletionTimestamp" not in claim["metadata"]
