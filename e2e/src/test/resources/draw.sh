# The test application. Once a round it draws BATCH IDs under each of NAMES, and hands each answer to the collector.
# An answer is filed as POD_UID,POD,NAME,ROUND,STATUS,STREAM, so that sending it again changes nothing. IDs must rise within a stream.
trap 'stopping=true' TERM
# An etcd restore brings a deleted pod back under its old UID. Its rounds must come after its earlier ones, not replace them.
stopping=false round=$(($(date +%s) * 10))
until $stopping; do
  round=$((round + 1))
  for name in $NAMES; do
    : >/work/answer
    if [ -n "$FIRN_KEY" ]; then
      # Each connection to a gateway may reach another replica.
      stream=$round && set -- -m 20 -H "Authorization: Bearer $FIRN_KEY" "$FIRN_URL/v1/ids/$name?count=$BATCH"
    else
      stream=sidecar && set -- --unix-socket "$FIRN_SOCKET" "http://firn/v1/ids/$name?count=$BATCH"
    fi
    status=$(curl -s -o /work/answer -w '%{http_code}' "$@") || status=000
    until curl -fs -m 20 -o /work/receipt -H Expect: --data-binary @/work/answer \
      "http://$COLLECTOR:8080/cgi-bin/put?$POD_UID,$POD,$name,$round,$status,$stream"; do sleep 1; done
  done
  sleep 1 &
  wait $!
done
exit 0
