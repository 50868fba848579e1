package app;

import java.io.Serializable;
import java.util.ArrayList;
import java.util.List;
import lib.Base;
import lib.Shape;

/** Prints one line for each way in which a careless rename would change behaviour. */
@Tag(level = Level.HIGH, notes = @Tag.Note(text = "hello"), type = Square.class)
public class Main {
    static final String BY_NAME = "app.Square";

    public static void main(String[] args) throws Exception {
        Shape shape = new Square(3);
        Shape lambda = () -> 7;
        System.out.println(shape.area() + " " + lambda.area() + " " + new Tile().area() + " " + shape);
        Source<String> source = new Words();
        System.out.println(source.next() + new Words().next());
        System.out.println(new far.Remote().run() + " " + new lib.Near().run() + " " + new far.Remote().count);
        Tag tag = Main.class.getAnnotation(Tag.class);
        System.out.println(tag.level() + tag.notes()[0].text() + (tag.type() == Square.class));
        Point point = new Point(1, 2);
        System.out.println(point.x() + " " + point.equals(new Point(1, 2)));
        System.out.println(Point.class.getRecordComponents()[0].getAccessor().invoke(point));
        System.out.println(Level.valueOf("LOW").ordinal() + " " + sum(4, 5L));
        List<Square.Corner> corners = new ArrayList<>(List.of(new Square(1).new Corner()));
        System.out.println(corners.get(0).side() + " " + new Square(1).compareTo(new Square(2)));
        Object both = (Left & Right) () -> "both";
        System.out.println(((Left) both).name() + ((Right) both).name());
        System.out.println(Base.create().count + " " + lib.Near.peek());
    }

    static long sum(int first, long second) {
        long total = first;
        for (int i = 0; i < second; i++) {
            total += i;
        }
        return total;
    }
}

class Square implements Shape, Comparable<Square>, Serializable {
    private static final long serialVersionUID = 1;
    private final int side;
    String label = "square";

    Square(int side) {
        this.side = side;
    }

    public int area() {
        return side * side;
    }

    int perimeter() {
        return 4 * side;
    }

    public int compareTo(Square other) {
        return side - other.side;
    }

    public String toString() {
        return label;
    }

    class Corner {
        int side() {
            return side;
        }
    }
}

/** Knows nothing of Shape, yet Tile makes its method an implementation. */
class Slab {
    public int area() {
        return 11;
    }

    int weight() {
        return 2;
    }
}

class Tile extends Slab implements Shape {
    int colour() {
        return 1;
    }
}

interface Source<T> {
    T next();
}

class Words implements Source<String> {
    public String next() {
        return "word";
    }
}

interface Left {
    String name();
}

interface Right {
    String name();
}

record Point(int x, int y) {}

enum Level {
    LOW,
    HIGH
}

class Native {
    static native void call();
}
