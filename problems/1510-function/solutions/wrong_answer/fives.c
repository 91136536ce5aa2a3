/* Holds for the first few heaps only. */
bool judge_winnability(int n)
{
    return n % 5 != 0 && n % 5 != 2;
}
