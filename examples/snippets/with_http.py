import os
from urllib.request import urlopen

ORDERS = os.environ["FIRN_URL"] + "/v1/ids/orders"

with urlopen(ORDERS, timeout=10) as reply:
    print(int(reply.read()))

with urlopen(ORDERS + "?count=3", timeout=10) as reply:
    for line in reply.read().split():
        print(int(line))
