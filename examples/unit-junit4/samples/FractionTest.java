import static org.junit.Assert.assertEquals;

import org.junit.Test;

public class FractionTest {
    @Test
    public void reduces() {
        assertEquals("1/2", new Fraction(2, 4).toString());
    }

    @Test
    public void adds() {
        assertEquals("5/6", new Fraction(1, 2).plus(new Fraction(1, 3)).toString());
    }
}
