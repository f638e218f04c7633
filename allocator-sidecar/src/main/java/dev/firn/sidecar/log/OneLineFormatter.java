package dev.firn.sidecar.log;

import java.time.temporal.ChronoUnit;
import java.util.Arrays;
import java.util.logging.Formatter;
import java.util.logging.Level;
import java.util.logging.LogRecord;
import java.util.regex.Pattern;

/** Formats each event as one line. A message may quote anyone's text, so it can neither end its line nor run on. */
public final class OneLineFormatter extends Formatter {
    private static final int MAX_MESSAGE_CHARS = 2_000;
    private static final Pattern UNPRINTABLE = Pattern.compile("[\\p{Cc}\\p{Cf}\\p{Zl}\\p{Zp}]");

    @Override
    public String format(LogRecord event) {
        Throwable thrown = event.getThrown();
        String message = formatMessage(event)
                + (thrown == null ? "" : ": " + thrown + " at " + Arrays.toString(thrown.getStackTrace()));
        String cut = message.length() > MAX_MESSAGE_CHARS ? message.substring(0, MAX_MESSAGE_CHARS) + "..." : message;
        String level = event.getLevel().equals(Level.WARNING)
                ? "WARN"
                : event.getLevel().getName();
        return event.getInstant().truncatedTo(ChronoUnit.MILLIS) + " " + level + " "
                + UNPRINTABLE.matcher(cut).replaceAll(" ") + "\n";
    }
}
