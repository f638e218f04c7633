package dev.firn.bench;

import java.math.BigDecimal;

/** The lower or upper bound that a figure or a ratio should meet. */
record Target(double bound, boolean isFloor) {
    static Target atLeast(double bound) {
        return new Target(bound, true);
    }

    static Target atMost(double bound) {
        return new Target(bound, false);
    }

    boolean isMetBy(double value) {
        return isFloor ? value >= bound : value <= bound;
    }

    @Override
    public String toString() {
        return (isFloor ? ">= " : "<= ")
                + BigDecimal.valueOf(bound).stripTrailingZeros().toPlainString();
    }
}
