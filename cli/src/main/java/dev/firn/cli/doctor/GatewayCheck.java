package dev.firn.cli.doctor;

import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.DoubleStream;

/** Checks a gateway's replica by its metrics. It has no status page, since that would show its names to anyone. */
record GatewayCheck(AnnotatedPod pod, String metrics) {
    private static final Duration CERTIFICATE_NOTICE = Duration.ofDays(7);

    List<Finding> findings(Instant now) {
        List<Finding> findings = new ArrayList<>();
        if (isSet("firn_grant_failing", "")) {
            findings.add(Finding.problem(pod.subject(), "This gateway gets no grants of a resource.", pod.readLog()));
        }
        if (isSet("firn_reload_failing", "")) {
            findings.add(Finding.problem(
                    pod.subject(),
                    "This gateway cannot use its changed keys or certificate, and keeps the earlier ones.",
                    pod.readLog() + " Then correct the Secret."));
        }
        values("firn_certificate_expiry_timestamp_seconds", "")
                .mapToObj(seconds -> Instant.ofEpochSecond((long) seconds))
                .filter(expiry -> expiry.isBefore(now.plus(CERTIFICATE_NOTICE)))
                .forEach(expiry -> findings.add(new Finding(
                        expiry.isBefore(now) ? Finding.Severity.Problem : Finding.Severity.Warning,
                        pod.subject(),
                        "This gateway's certificate is valid only until " + expiry + ".",
                        "Renew it in its Secret.")));
        if (isSet("firn_clock_health", "state=\"Unsynchronized\"")) {
            findings.add(PodCheck.unsynchronized(pod.pod().getSpec().getNodeName(), "."));
        }
        return findings;
    }

    private boolean isSet(String metric, String label) {
        return values(metric, label).anyMatch(value -> value == 1);
    }

    private DoubleStream values(String metric, String label) {
        return Pattern.compile("(?m)^" + metric + "(\\{.*})? ([0-9.E]+)$")
                .matcher(metrics)
                .results()
                .filter(sample -> sample.group().contains(label))
                .mapToDouble(sample -> Double.parseDouble(sample.group(2)));
    }
}
