"""helm, kubectl and a real API server on loopback, with no nodes. `.ci/install-kubernetes` puts them in .tools."""

import json
import os
import secrets
import subprocess
from contextlib import contextmanager

import pytest

from tests.real_parts.programs import TOOLS, wait_until
from tests.support.browser import free_port

BIN = TOOLS / "kubernetes/bin"


class Tools:
    """They read only the folder's own kubeconfig, so no cluster of the developer's is ever reached."""

    def __init__(self, folder):
        self.folder, self.config = folder, folder / "kubeconfig"
        self._point_at(free_port(), {})

    def __call__(self, program, *arguments, check=True):
        environment = {"PATH": os.environ["PATH"], "HOME": str(self.folder), "KUBECONFIG": str(self.config)}
        done = subprocess.run([BIN / program, *map(str, arguments)], env=environment, capture_output=True, text=True)
        assert not (check and done.returncode), done.stderr
        return done

    def _point_at(self, port, user):
        cluster = {"server": f"https://127.0.0.1:{port}"}
        if user:
            cluster["certificate-authority"] = str(self.folder / "certificates/apiserver.crt")
        parts = {"cluster": cluster, "user": user, "context": {"cluster": "test", "user": "test"}}
        config = {f"{part}s": [{"name": "test", part: value}] for part, value in parts.items()}
        self.config.write_text(json.dumps({"apiVersion": "v1", "kind": "Config", "current-context": "test"} | config))
        self.config.chmod(0o600)

    @contextmanager
    def api_server(self):
        token, port, store, peer = secrets.token_hex(16), free_port(), free_port(), free_port()
        store, peer = f"http://127.0.0.1:{store}", f"http://127.0.0.1:{peer}"
        (self.folder / "tokens.csv").write_text(f"{token},admin,1,system:masters\n")
        subprocess.run(["openssl", "genrsa", "-out", self.folder / "key", "2048"], check=True, capture_output=True)
        etcd = f"""--data-dir=etcd --listen-client-urls={store} --advertise-client-urls={store}
            --listen-peer-urls={peer} --initial-advertise-peer-urls={peer} --initial-cluster=default={peer}"""
        server = f"""--etcd-servers={store} --bind-address=127.0.0.1 --advertise-address=127.0.0.1 --secure-port={port}
            --endpoint-reconciler-type=none --cert-dir=certificates --token-auth-file=tokens.csv
            --authorization-mode=RBAC --service-cluster-ip-range=10.96.0.0/24 --service-account-key-file=key
            --service-account-signing-key-file=key --service-account-issuer=https://127.0.0.1:{port}"""
        self._point_at(port, {"token": token})
        with self._running("etcd", etcd), self._running("kube-apiserver", server) as process:

            def is_ready():
                assert process.poll() is None, (self.folder / "kube-apiserver.log").read_text()[-3000:]
                return self("kubectl", "get", "--raw", "/readyz", check=False).stdout == "ok"

            wait_until(is_ready, "the API server")
            yield

    @contextmanager
    def _running(self, program, flags):
        with (
            (self.folder / f"{program}.log").open("w") as log,
            subprocess.Popen([BIN / program, *flags.split()], cwd=self.folder, env={}, stdout=log, stderr=log) as one,
        ):
            try:
                yield one
            finally:
                one.kill()


def skip_unless_installed():
    if not (BIN / "helm").exists():
        pytest.skip("helm and Kubernetes are not installed: run .ci/install-kubernetes")
