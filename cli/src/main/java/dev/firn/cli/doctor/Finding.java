package dev.firn.cli.doctor;

/** Something that {@code firn doctor} found wrong or could not check, with its remedy. */
record Finding(Severity severity, String subject, String cause, String remedy) {
    enum Severity {
        Problem,
        Warning
    }

    static Finding problem(String subject, String cause, String remedy) {
        return new Finding(Severity.Problem, subject, cause, remedy);
    }

    static Finding warning(String subject, String cause, String remedy) {
        return new Finding(Severity.Warning, subject, cause, remedy);
    }

    Finding in(String context) {
        return new Finding(severity, context + ": " + subject, cause, remedy);
    }
}
