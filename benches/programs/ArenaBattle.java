import java.util.*;

/** Fights turn-based battles between parties of knights, rogues and clerics, with lingering effects. */
public class ArenaBattle {
    interface Effect {
        /** Applies one turn of the effect and tells whether it has worn off. */
        boolean apply(Fighter bearer);
    }

    static class Poison implements Effect {
        private int strength = 5;

        @Override public boolean apply(Fighter bearer) {
            bearer.health -= strength;
            return --strength == 0;
        }
    }

    abstract static class Fighter {
        final List<Effect> effects = new ArrayList<>();
        int health = 150;

        abstract void act(List<Fighter> allies, List<Fighter> enemies, Random dice);

        void suffer(int damage) { health -= damage; }

        static Fighter weakest(List<Fighter> party) {
            Fighter weakest = party.get(0);
            for (Fighter fighter : party) if (fighter.health < weakest.health) weakest = fighter;
            return weakest;
        }
    }

    static class Knight extends Fighter {
        @Override void suffer(int damage) { super.suffer(Math.max(1, damage - 4)); }

        @Override void act(List<Fighter> allies, List<Fighter> enemies, Random dice) {
            enemies.get(0).suffer(10 + dice.nextInt(12));
        }
    }

    static class Rogue extends Fighter {
        @Override void act(List<Fighter> allies, List<Fighter> enemies, Random dice) {
            Fighter victim = weakest(enemies);
            victim.suffer(dice.nextInt(10) == 0 ? 30 : 8);
            if (dice.nextBoolean()) victim.effects.add(new Poison());
        }
    }

    static class Cleric extends Fighter {
        private int blessings = 6;

        @Override void act(List<Fighter> allies, List<Fighter> enemies, Random dice) {
            if (weakest(allies).health < 60 && blessings-- > 0) {
                weakest(allies).effects.add(bearer -> (bearer.health += 12) > 70);
            } else {
                enemies.forEach(enemy -> enemy.suffer(1 + dice.nextInt(4)));
            }
        }
    }

    static void takeTurn(List<Fighter> party, List<Fighter> enemies, Random dice) {
        for (Fighter fighter : party) fighter.effects.removeIf(effect -> effect.apply(fighter));
        party.removeIf(fighter -> fighter.health <= 0);
        for (Fighter fighter : party) if (!enemies.isEmpty()) fighter.act(party, enemies, dice);
    }

    static long tournament(int battles) {
        Random dice = new Random(20);
        long checksum = 0;
        for (int battle = 0; battle < battles; battle++) {
            List<Fighter> red = new ArrayList<>(), blue = new ArrayList<>();
            for (int i = 0; i < 12; i++) {
                int roll = dice.nextInt(3);
                (i % 2 == 0 ? red : blue).add(roll == 0 ? new Knight() : roll == 1 ? new Rogue() : new Cleric());
            }
            for (int round = 0; round < 100 && !red.isEmpty() && !blue.isEmpty(); round++) {
                takeTurn(red, blue, dice);
                takeTurn(blue, red, dice);
            }
            for (Fighter survivor : red.isEmpty() ? blue : red) checksum = checksum * 31 + survivor.health;
        }
        return checksum;
    }

    public static void main(String[] args) throws Exception {
        Harness.run(args, 827648174187108719L, () -> tournament(1100));
    }
}
