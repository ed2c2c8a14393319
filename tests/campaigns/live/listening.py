from campaigns.live.updates import LISTENER


def listening(client, url, **headers):
    """The listener that opening this stream leaves for the server."""
    scope = {}
    client.get(url, headers=headers, **{"asgi.scope": scope})
    return scope[LISTENER]
