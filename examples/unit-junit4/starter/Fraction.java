public class Fraction {
    public Fraction(int top, int bottom) {}

    public Fraction plus(Fraction other) {
        return null;
    }
}
