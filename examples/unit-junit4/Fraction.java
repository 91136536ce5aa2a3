public class Fraction {
    private final int top;
    private final int bottom;

    public Fraction(int top, int bottom) {
        if (bottom == 0) {
            throw new IllegalArgumentException("the denominator is 0");
        }
        int divisor = gcd(Math.abs(top), Math.abs(bottom)) * Integer.signum(bottom);
        this.top = top / divisor;
        this.bottom = bottom / divisor;
    }

    private static int gcd(int a, int b) {
        return b == 0 ? a : gcd(b, a % b);
    }

    public Fraction plus(Fraction other) {
        return new Fraction(top * other.bottom + other.top * bottom, bottom * other.bottom);
    }

    @Override
    public String toString() {
        return top + "/" + bottom;
    }
}
