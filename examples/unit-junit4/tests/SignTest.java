import static org.junit.Assert.assertEquals;

import org.junit.Test;

public class SignTest {
    @Test
    public void movesTheSignUp() {
        assertEquals("-1/3", new Fraction(3, -9).toString());
    }

    @Test
    public void reducesZero() {
        assertEquals("0/1", new Fraction(0, 7).toString());
    }

    @Test(expected = IllegalArgumentException.class)
    public void refusesZeroBelow() {
        new Fraction(1, 0);
    }
}
