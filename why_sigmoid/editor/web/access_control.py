"""ASGI middleware that checks the token, `Host` and `Origin`, and adds the security headers."""

from secrets import compare_digest

from starlette.datastructures import Headers, MutableHeaders
from starlette.responses import PlainTextResponse
from starlette.types import ASGIApp, Message, Receive, Scope, Send

LOOPBACK_ADDRESS = "127.0.0.1"
SECURITY_HEADERS = {
    "Content-Security-Policy": (
        "default-src 'none'; script-src 'self'; style-src 'self'; font-src 'self';"
        " connect-src 'self'; img-src 'self' blob: data:; media-src 'self' blob:;"
        " base-uri 'none'; form-action 'none'; frame-ancestors 'none'"
    ),
    "Referrer-Policy": "no-referrer",
    "Cache-Control": "no-store",
    "X-Content-Type-Options": "nosniff",
    "Cross-Origin-Opener-Policy": "same-origin",
    "Cross-Origin-Resource-Policy": "same-origin",
}


class AccessControl:
    """Passes to `app` only the requests whose first path segment is `token`."""

    def __init__(self, app: ASGIApp, token: str, port: int) -> None:
        self._app = app
        self._token = token
        port_suffix = "" if port == 80 else f":{port}"
        self._allowed_hosts = {name + port_suffix for name in (LOOPBACK_ADDRESS, "localhost")}

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        async def send_with_headers(message: Message) -> None:
            if message["type"] == "http.response.start":
                headers = MutableHeaders(scope=message)
                for name, value in SECURITY_HEADERS.items():
                    headers.setdefault(name, value)
            await send(message)

        app = self._app
        if scope["type"] != "lifespan" and not self._is_allowed(scope):
            app = PlainTextResponse("Open the address that why-sigmoid edit printed.", 403)
        await app(scope, receive, send_with_headers)

    def _is_allowed(self, scope: Scope) -> bool:
        headers = Headers(scope=scope)
        host = headers.get("host", "")
        token = scope["path"].removeprefix("/").partition("/")[0]
        return (
            compare_digest(token.encode("utf-8", "replace"), self._token.encode("ascii"))
            and host in self._allowed_hosts
            and all(origin == f"http://{host}" for origin in headers.getlist("origin"))
        )
