/** The least that a VM can be asked to do. */
public class Hello {
    public static void main(String[] args) {
        System.out.println("Hello, world");
    }
}
