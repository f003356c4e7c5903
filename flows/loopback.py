"""What a client of the embedded server has to do, be it the flow's process or a Dask worker."""

import ipaddress
import os
from urllib.parse import urlsplit


def is_loopback(url: str) -> bool:
    """Judges by the spelling, without asking DNS."""
    host = urlsplit(url).hostname or ""
    try:
        return ipaddress.ip_address(host).is_loopback
    except ValueError:
        return host == "localhost"


def bypass_proxies() -> None:
    """A proxy must not see the requests, and could not pass them on."""
    direct = os.getenv("no_proxy") or os.getenv("NO_PROXY") or ""
    if "127.0.0.1" not in direct.split(","):
        os.environ["no_proxy"] = f"{direct},127.0.0.1".lstrip(",")


def drop_events(dropped: bool) -> None:
    """The embedded server has no use for events. And Prefect would go on sending them there after it has gone."""
    from prefect.events.clients import NullEventsClient
    from prefect.events.worker import EventsWorker

    EventsWorker.set_client_override(NullEventsClient if dropped else None)


def are_events_dropped() -> bool:
    from prefect.events.clients import NullEventsClient
    from prefect.events.worker import EventsWorker

    return EventsWorker.instance().client_type is NullEventsClient
