# Draws from the gateway over kept-alive connections until /work/stop exists. Each caller writes a line for each attempt.
# An attempt follows a failed one at once, so two failures in a row are a failed request of a client that retries once.
by_http() { # PATH
  until [ -e /work/stop ]; do
    curl -s -m 20 -H "Authorization: Bearer $KEY" -w ' %{http_code}\n' "http://gateway:7410$1#[1-1000]"
  done
}

by_redis() { # NAME
  trap '' PIPE
  busybox mkfifo "/work/$1.in" "/work/$1.out"
  until [ -e /work/stop ]; do
    nc gateway 7412 <"/work/$1.in" >"/work/$1.out" &
    reply=nothing
    exec 3>"/work/$1.in" 4<"/work/$1.out"
    printf '*2\r\n$4\r\nAUTH\r\n$%d\r\n%s\r\n' ${#KEY} "$KEY" >&3 && read -r -t 20 reply <&4
    case $reply in +OK*) ;; *) echo "AUTH got: $reply" ;; esac
    until [ -e /work/stop ]; do
      printf '*2\r\n$4\r\nINCR\r\n$%d\r\n%s\r\n' ${#1} "$1" >&3 && read -r -t 20 reply <&4 || { echo broken && break; }
      echo "$reply"
    done
    # A pipe that stayed open would pass an unread command on to the next connection, ahead of its AUTH.
    exec 3>&- 4<&-
    kill $! 2>/dev/null
    wait
  done
}

busybox rm -f /work/*
by_http /v1/ids/orders >/work/orders.http &
by_http /api/segment/get/tickets >/work/tickets.http &
by_redis orders >/work/orders.redis &
by_redis tickets >/work/tickets.redis &
wait
touch /work/done
